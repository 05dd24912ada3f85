export function downloadCsv(name: string, csv: string): void {
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv;charset=utf-8' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  // Safari reads the file only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

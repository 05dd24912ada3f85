export async function timeEverything() {}

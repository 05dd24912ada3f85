import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  // The server's content security policy allows no fonts from data: addresses.
  build: { outDir: '../../dist/web', emptyOutDir: true, assetsInlineLimit: 0, license: { fileName: 'licences.md' } },
  server: { proxy: { '/graphql': { target: `http://127.0.0.1:${process.env.PORT ?? 4000}`, ws: true } } },
});

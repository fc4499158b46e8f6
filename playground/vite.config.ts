import { defineConfig, type Plugin } from 'vite';

/** Browsers load no module from a `file:` address. As a plain script the built page works there too. */
const plainScript: Plugin = {
  name: 'plain-script',
  apply: 'build',
  transformIndexHtml: (html) => html.replace('type="module"', 'defer').replaceAll(' crossorigin', ''),
};

export default defineConfig({
  base: './',
  plugins: [plainScript],
  build: {
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { output: { format: 'iife' } },
  },
});

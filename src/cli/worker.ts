/** The entry point of a build's worker threads. */
export { runJob as default } from './job.js';

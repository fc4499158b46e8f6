/** What the threads of a build run. */
export { runJob as default } from './job.js';

export { stageOf } from '../node/files.js';

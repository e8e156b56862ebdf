export { starrocksAnalyzeReader } from './analyze.js';
export { starrocksLogicalReader } from './logical.js';

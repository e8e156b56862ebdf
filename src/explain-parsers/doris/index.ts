export { dorisGraphReader, dorisTreeReader } from './drawn.js';
export { dorisPhysicalReader } from './physical.js';
export { dorisShapeReader } from './shape.js';

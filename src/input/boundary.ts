import { isLandmark } from './landmarks.js';
import { messageHead } from './severity.js';

/** Whether the client or the server speaks in this trimmed line, which ends any plan, statement or message above it. */
export function isBoundary(text: string): boolean {
  return isLandmark(text) || messageHead(text) !== undefined;
}

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** A unified diff as `git apply` takes it; empty where the texts are the same. */
export function patchOf(fileName: string, before: string, after: string): string {
  if (before === after) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${fileName}`, `b/${fileName}`, before, after, undefined, undefined, options);
}

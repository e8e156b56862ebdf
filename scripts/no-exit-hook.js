// Stands in for when-exit, through which atomically would end the process at the first Ctrl-C: before a statement is
// cancelled on the server, while a thread writes, or in a program that only uses the library.
export default function whenExit() {}

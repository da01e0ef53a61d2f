package phrase

import "golang.org/x/sys/windows"

// Winsock has numbers of its own, which errors.Is does not match with the Unix names.
const errRefused, errReset, errAborted = windows.WSAECONNREFUSED, windows.WSAECONNRESET, windows.WSAECONNABORTED

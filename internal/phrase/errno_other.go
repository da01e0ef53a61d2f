//go:build !windows

package phrase

import "syscall"

const errRefused, errReset, errAborted = syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.ECONNABORTED

// The fault campaign adds this file to its own build of cmd/recoil.

package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/pprof"
	"syscall"
)

// On SIGUSR1 the process lists its goroutines in a file that is named after its pid.
func init() {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			path := filepath.Join(os.TempDir(), fmt.Sprint("goroutines-", os.Getpid()))
			if file, err := os.Create(path + ".new"); err == nil {
				_ = pprof.Lookup("goroutine").WriteTo(file, 1)
				_ = file.Close()
				_ = os.Rename(file.Name(), path)
			}
		}
	}()
}

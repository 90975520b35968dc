package client

import (
	"context"
	"os"
	"time"
)

// mendingTime outlasts a keeper's longest rest.
const mendingTime = 15 * time.Second

// AwaitSocket waits for a live keeper to mend a vanished socket. Until then it seems to be starting, or to hang.
func (k Keeper) AwaitSocket(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, mendingTime)
	defer cancel()
	for ctx.Err() == nil && k.Alive() {
		if _, err := os.Stat(k.Dir.KeeperSocket(k.Slug)); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

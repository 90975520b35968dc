package keeper

import (
	"runtime/debug"
	"runtime/metrics"
)

// maxGarbage is what a keeper at rest may hold on to. The runtime would let
// 4 MB gather, which is as much as all the rest of a keeper takes.
const maxGarbage = 256 << 10

// garbage remembers how much had been allocated when it was last shed.
type garbage struct{ shedAt uint64 }

// shed gives unused memory back to the system, which takes about a millisecond.
func (g *garbage) shed() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	if now := allocated[0].Value.Uint64(); now-g.shedAt > maxGarbage {
		g.shedAt = now
		debug.FreeOSMemory()
	}
}

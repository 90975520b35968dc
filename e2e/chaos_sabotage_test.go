//go:build linux

package e2e

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/recoil-console/recoil/internal/testkit"
)

var chaosSabotage = flag.Bool("chaos.sabotage", false, "run the fault campaign on builds that are broken on purpose")

// sabotage is a mistake that the campaign must catch. It exists only in a build of its own.
type sabotage struct {
	name, file string
	// edits are pairs of a text in the file and its replacement.
	edits []string
	// complaint matches the failure that shows this very mistake.
	complaint string
}

var sabotages = []sabotage{
	{
		"the vault never appends", "internal/vault/cursor.go",
		[]string{"next.Copied, err = appendRecords(kept, live, old.Copied)", "next.Copied, err = live.Size, nil"},
		`the vault lacks \S+`,
	},
	{
		"the vault leaves a short transcript as it is", "internal/vault/restore.go",
		[]string{"m.lacking == 0 && m.foreign == 0 && !m.Damaged && !m.broken && endsInNewline(live)", "m.foreign == 0"},
		`resumed without \S+|conversation_lost`,
	},
	{
		"a project's locks exclude nobody", "internal/statefile/lock.go",
		// A keeper still shows as alive, so only a race can tell.
		[]string{
			"err = flock(file, unix.LOCK_EX)", `how := unix.LOCK_EX
				if kind := filepath.Ext(path); kind == ".start" || kind == ".keeper" { how = unix.LOCK_SH }
				err = flock(file, how)`,
			"flock(file, unix.LOCK_SH), unix.EWOULDBLOCK", "flock(file, unix.LOCK_EX), unix.EWOULDBLOCK",
		},
		`has \d claudes at once`,
	},
	{
		"search ignores the project", "internal/console/history.go",
		[]string{`	if slug != "" {` + "\n		holdings, err := c.Holdings(slug)", "	if false {\n		holdings, err := c.Holdings(slug)"},
		`saw another project's text in .*`,
	},
	{
		"a dead keeper's processes are left", "internal/keeper/bury.go",
		[]string{"if record.Boot == proc.Boot() {", `if proc.Boot() == "" {`},
		`a process has leaked|claudes at once|open_elsewhere`,
	},
	{
		"a lost socket stays open", "internal/unixsock/unixsock.go",
		[]string{"_ = s.listener.Close()", ""},
		`leaks: it has .*`,
	},
}

// Without its flag this only checks that each sabotage still fits the code.
func TestChaosCatchesSabotage(t *testing.T) {
	for _, s := range sabotages {
		t.Run(s.name, func(t *testing.T) {
			source := readFile(t, "../"+s.file)
			for i := 0; i < len(s.edits); i += 2 {
				want(t, "the count of "+s.edits[i], strings.Count(source, s.edits[i]), 1)
			}
			if !*chaosSabotage {
				return
			}
			testkit.Claude(t)
			t.Parallel()
			binary := buildForChaos(t, strings.ReplaceAll(s.name, " ", "-"), map[string]string{s.file: strings.NewReplacer(s.edits...).Replace(source)})
			_, output, err := round{Seed: *chaosSeed, Faults: faultsPerRound, Binary: binary}.run(t)
			complaint := regexp.MustCompile(`.*(` + s.complaint + `)`).FindString(output)
			if err == nil || complaint == "" {
				t.Fatalf("the campaign did not catch it:\n%s", output)
			}
			t.Logf("%s: %s", regexp.MustCompile(`seed \d+ failed at step \d+`).FindString(output), strings.TrimSpace(complaint))
		})
	}
}

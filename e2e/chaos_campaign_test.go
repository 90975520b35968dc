//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/recoil-console/recoil/internal/testkit"
	"github.com/recoil-console/recoil/internal/testkit/sandbox"
)

// campaign is one round in play.
type campaign struct {
	*machine
	round
	t        *testing.T
	subjects []*subject
	disks    []disk
	ledger   ledger
	// atRest is what the server and a keeper hold when nothing has leaked.
	atRest struct{ server, keeper holdings }
	tally  tally
	diary  []string

	step
}

// step is one or two faults, with what leads up to them and what follows.
type step struct {
	number int
	// dice depend on the seed and the number alone, so timing cannot change a later step.
	dice   *rand.Rand
	victim *subject
	// guests are the viewers other than each project's own.
	guests []guest
	// pending is work that the moment has left running. It is waited for after the faults.
	pending []func()
	// repairs end the faults that last, as their user would.
	repairs []func()

	// runEnded says that the victim's claude may have gone, and killed that these processes must.
	runEnded bool
	killed   []int
	// transcriptHit says that only a restart shows whether the conversation is whole.
	transcriptHit bool
	// mayLoseBlank excuses the loss of a conversation that has no finished turn.
	mayLoseBlank bool
	// bindingsHit is the copy of the bindings that was corrupted.
	bindingsHit string
}

// subject is a project under test.
type subject struct {
	*project
	// viewer is nil while it is not connected.
	viewer *viewer
	claude int
	// current is the conversation that the next turn must be in, unless cleared says otherwise.
	current string
	cleared certainty
	// beforeClear has the transcripts that there were before the last /clear.
	beforeClear map[string]string
}

func newCampaign(t *testing.T, r round) *campaign {
	c := &campaign{round: r, t: t, tally: tally{}, ledger: ledger{owners: map[string]*subject{}}}
	t.Cleanup(c.explainFailure)
	box := sandbox.New(t)
	if r.CanMount {
		c.disks = []disk{mountDisk(t, box, ".recoil"), mountDisk(t, box, ".claude")}
	}
	c.machine = machineIn(t, box, r.Binary)
	// Like a tool or an MCP server, the sleep has a process session of its own.
	c.Env["RECOIL_CLAUDE"] = c.Script("with-a-tool", fmt.Sprintf("setsid %s <&- >&- 2>&- &\nexec '%s' \"$@\"", toolCommand, testkit.Claude(t)))
	// Claude keeps the transcripts of the first two in one folder.
	for i, folder := range []string{"a-b", "a/b", "c"} {
		c.subjects = append(c.subjects, &subject{project: c.AddFolder(c.Project(t, folder), []string{"ash", "birch", "cedar"}[i])})
	}
	return c
}

func (c *campaign) play() {
	c.watchClaudes()
	for _, s := range c.subjects {
		s.cleared = surely // Its first conversation is new too.
		c.reopen(s)
		c.prompt(s)
		s.claude = s.Info().PID
	}
	c.measureRest()

	faults := slices.DeleteFunc(slices.Clone(allFaults), func(f fault) bool { return f.disks > len(c.disks) })
	dealer := rand.New(rand.NewPCG(c.Seed, 0))
	nextFault, nextMoment := deck(dealer, faults), deck(dealer, allMoments)
	untried := func(f fault) bool { return c.Faults >= len(faults) && c.tally["fault: "+f.name] == 0 }
	for c.tally["faults in all"] < c.Faults || slices.ContainsFunc(faults, untried) {
		c.step = step{number: c.number + 1, dice: rand.New(rand.NewPCG(c.Seed, uint64(c.number+1)))}
		c.victim = pick(c.dice, c.subjects)
		dealt := []fault{nextFault()}
		if dealer.IntN(3) == 0 && c.tally["faults in all"]+1 < c.Faults {
			dealt = append(dealt, nextFault())
		}
		c.takeStep(nextMoment(), dealt)
	}
	c.finish()

	counts, err := json.Marshal(c.tally)
	must(c.t, err)
	writeFile(c.t, c.TallyFile, string(counts))
}

func (c *campaign) takeStep(when moment, faults []fault) {
	c.diary = append(c.diary, fmt.Sprintf("%3d. %s:", c.number, c.victim.Slug))
	for range c.dice.IntN(3) {
		c.do(pick(c.dice, ordinaryActs))
	}
	c.checkVault() // From here on, the vault has had time for every turn.

	c.note(strings.ToUpper(when.name))
	when.await(c)
	landed := 0
	for _, f := range faults {
		c.note(strings.ToUpper(f.name))
		if f.inject(c) {
			c.tally["fault: "+f.name]++
			landed++
		} else {
			c.note("(it had no target)")
		}
	}
	c.tally["faults in all"] += landed
	c.tally["faults "+when.name] += landed
	c.tally["faults in pairs"] += landed / 2 * 2
	c.finishPending()
	for range c.dice.IntN(3) {
		c.do(pick(c.dice, actsInTrouble))
	}
	c.recover()
	c.check()
}

func (c *campaign) finishPending() {
	for _, wait := range c.pending {
		wait()
	}
	c.pending = nil
	c.readRequests()
	c.readTranscripts()
}

// recover does no more than a user would, and then every project must work.
func (c *campaign) recover() {
	c.repair()
	if restart := c.dice.IntN(3) == 0; c.transcriptHit || restart && !c.runEnded {
		c.note("stop")
		c.stop(c.victim)
		c.transcriptHit = false
	}
	c.awaitKilled()
	c.readTranscripts() // Before a start can change them.
	c.note("open, prompt")
	for _, s := range c.subjects {
		before := s.claude
		if s.viewer == nil {
			c.reopen(s)
		}
		if s.claude = s.Becomes("idle").PID; s.claude != before && (s != c.victim || !c.runEnded) {
			c.t.Fatalf("%s has lost its claude, which no fault touched", s.Slug)
		}
	}
	c.prompt(c.victim)
}

func (c *campaign) repair() {
	for _, repair := range slices.Backward(c.repairs) {
		repair()
	}
	c.repairs = nil
}

func (c *campaign) check() {
	c.checkScreens()
	c.checkVault()
	c.checkHistory()
	c.checkLeaks()
	if c.t.Failed() { // By the watch on claudes.
		c.t.FailNow()
	}
}

// finish shows that the vault alone is enough.
func (c *campaign) finish() {
	c.step = step{number: c.number + 1}
	c.diary = append(c.diary, fmt.Sprintf("%3d. a power cut, and every transcript pruned", c.number))
	c.PowerCut()
	must(c.t, os.RemoveAll(filepath.Join(c.Home, ".claude", "projects")))
	for _, s := range c.subjects {
		c.reopen(s)
		c.prompt(s)
	}
	c.check()
	c.Recoil("stop", "--all")
	c.awaitProcesses([]string{"server"})
	c.tally["turns kept"] = len(slices.DeleteFunc(c.ledger.turns, func(turn *turn) bool { return !turn.owed }))
}

func (c *campaign) do(a act) {
	c.note(a.name)
	a.do(c)
}

// note adds to the diary's line for this step.
func (c *campaign) note(what string) {
	line := &c.diary[len(c.diary)-1]
	if !strings.HasSuffix(*line, ":") && !strings.HasPrefix(what, "(") {
		*line += ","
	}
	*line += " " + what
}

func (c *campaign) explainFailure() {
	if c.t.Failed() {
		c.t.Logf("seed %d failed at step %d, after:\n%s\nrepeat it with: make chaos SEED=%[1]d FAULTS=%[4]d",
			c.Seed, c.number, strings.Join(c.diary, "\n"), c.Faults)
	}
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

// deck deals every card once before it deals any again.
func deck[T any](dice *rand.Rand, cards []T) (deal func() T) {
	var order []int
	return func() T {
		if len(order) == 0 {
			order = dice.Perm(len(cards))
		}
		card := cards[order[0]]
		order = order[1:]
		return card
	}
}

//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/recoil-console/recoil/internal/testkit"
)

// copyAllowance is all the time that the vault gets for a turn. It promises five seconds.
const copyAllowance = 15 * time.Second

// ledger is the campaign's own account of what was said. It comes from the mock
// API and from Claude's files, and never from Recoil.
type ledger struct {
	prompts int
	// turns has one for each of the mock's requests, in order.
	turns []*turn
	// owners gives each conversation's project.
	owners map[string]*subject
}

type turn struct {
	prompt, conversation string
	// owed says that Claude has written the answer down. From then on nothing may lose it.
	owed bool
}

// certainty says whether a project has moved to a new conversation.
type certainty int

const (
	no certainty = iota
	// perhaps lasts until Claude makes the new transcript. If it is killed before, either conversation will do.
	perhaps
	surely
)

// promptPattern matches every prompt of the campaign. Each is unique, and names its project.
var promptPattern = regexp.MustCompile(`said-([a-z]+)-\d{4}`)

func (l *ledger) newPrompt(s *subject) string {
	l.prompts++
	return fmt.Sprintf("said-%s-%04d", s.Slug, l.prompts)
}

func answerTo(prompt string) string { return "ECHO: " + prompt }

func (l *ledger) owed(conversation string) (prompts []string) {
	for _, turn := range l.turns {
		if turn.owed && turn.conversation == conversation {
			prompts = append(prompts, turn.prompt)
		}
	}
	return prompts
}

// conversationsOf gives those that are owed a turn, oldest first.
func (l *ledger) conversationsOf(s *subject) (ids []string) {
	for _, turn := range l.turns {
		if turn.owed && l.owners[turn.conversation] == s && !slices.Contains(ids, turn.conversation) {
			ids = append(ids, turn.conversation)
		}
	}
	return ids
}

// readRequests checks that each new request is in the right conversation, with all its turns and no others.
func (c *campaign) readRequests() {
	for _, request := range c.Mock.Requests()[len(c.ledger.turns):] {
		match, id := promptPattern.FindStringSubmatch(request.Prompt), request.SessionID
		if match == nil {
			c.t.Fatalf("claude sent a prompt that nobody gave it: %q", request.Prompt)
		}
		s := c.subjects[slices.IndexFunc(c.subjects, func(s *subject) bool { return s.Slug == match[1] })]
		if allowed := id == s.current && s.cleared != surely || c.ledger.owners[id] == nil && s.cleared != no; !allowed {
			c.t.Fatalf("%s went to the wrong conversation: %s, after %s (cleared: %t)", match[0], id, s.current, s.cleared != no)
		}
		s.current, s.cleared, c.ledger.owners[id] = id, no, s
		c.ledger.turns = append(c.ledger.turns, &turn{prompt: match[0], conversation: id})

		for _, prompt := range c.ledger.owed(id) {
			if !strings.Contains(request.Text, answerTo(prompt)) {
				c.t.Fatalf("the conversation %s resumed without %s: it has %v", id, prompt, promptPattern.FindAllString(request.Text, -1))
			}
		}
		c.checkSealed(s.Slug, "the model", request.System+request.Text)
		for _, turn := range c.ledger.turns {
			if turn.conversation != id && strings.Contains(request.Text, turn.prompt) {
				c.t.Fatalf("the conversation %s has %s, from %s", id, turn.prompt, turn.conversation)
			}
		}
	}
}

// transcripts gives Claude's own files, by conversation.
func (c *campaign) transcripts() map[string]string {
	paths := map[string]string{}
	for _, path := range glob(c.Home, ".claude/projects/*/*.jsonl") {
		paths[strings.TrimSuffix(filepath.Base(path), ".jsonl")] = path
	}
	return paths
}

// readTranscripts notes what Claude has written down.
func (c *campaign) readTranscripts() {
	paths := c.transcripts()
	for _, turn := range c.ledger.turns[max(0, len(c.ledger.turns)-8):] { // Earlier ones were settled in earlier steps.
		turn.owed = turn.owed || firstMissing(paths[turn.conversation], turn.prompt) == ""
	}
	for id, path := range paths {
		if s := c.victim; s != nil && s.cleared == perhaps && s.beforeClear[id] == "" && c.ledger.owners[id] == nil {
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("/clear")) {
				s.cleared = surely
			}
		}
	}
}

// firstMissing gives the first of the prompts whose answer has no intact record in a file.
func firstMissing(path string, prompts ...string) (missing string) {
	text, _ := os.ReadFile(path)
	var answers []byte
	for line := range bytes.Lines(text) {
		var record struct{ Type string }
		if bytes.Contains(line, []byte(`"type":"assistant"`)) && json.Unmarshal(line, &record) == nil && record.Type == "assistant" {
			answers = append(answers, line...)
		}
	}
	for _, prompt := range prompts {
		if !bytes.Contains(answers, []byte(answerTo(prompt))) {
			return prompt
		}
	}
	return ""
}

// checkVault gives the vault its time, and then it must hold every turn that is owed.
func (c *campaign) checkVault() {
	deadline := time.Now().Add(copyAllowance)
	for _, s := range c.subjects {
		for _, id := range c.ledger.conversationsOf(s) {
			missing := ""
			testkit.Poll(func() bool {
				missing = firstMissing(s.Copy(id), c.ledger.owed(id)...)
				return missing == "" || time.Now().After(deadline)
			})
			if missing != "" {
				c.t.Fatalf("the vault lacks %s, of the conversation %s", missing, id)
			}
		}
	}
}

func (c *campaign) checkSealed(slug, where, text string) {
	for _, match := range promptPattern.FindAllStringSubmatch(text, -1) {
		if match[1] != slug {
			c.t.Fatalf("%s saw another project's text in %s: %s", slug, where, match[0])
		}
	}
}

// checkScreens also sends the guests away. One that had stalled must catch up first.
func (c *campaign) checkScreens() {
	viewers := c.guests
	for _, s := range c.subjects {
		viewers = append(viewers, guest{viewer: s.viewer})
	}
	for _, g := range viewers {
		if g.resume != nil {
			g.resume()
			last := answerTo(c.ledger.turns[len(c.ledger.turns)-1].prompt)
			testkit.Eventually(c.t, "a stalled viewer to catch up or be closed", func() bool {
				return g.HasEnded() || strings.Contains(g.Text(), last)
			})
		}
		c.checkSealed(g.Slug, "its terminal", g.Text()+g.output.String())
	}
	for _, g := range c.guests {
		g.Drop()
	}
	c.guests = nil
}

// checkHistory looks at all that Recoil keeps and shows of each project's past.
func (c *campaign) checkHistory() {
	for _, s := range c.subjects {
		vault := os.DirFS(c.Path("vault/" + s.Slug))
		must(c.t, fs.WalkDir(vault, ".", func(name string, _ fs.DirEntry, _ error) error {
			text, _ := fs.ReadFile(vault, name)
			c.checkSealed(s.Slug, "its vault", string(text))
			return nil
		}))

		history := c.Server().Get(s.route("/conversations"))
		c.checkSealed(s.Slug, "its history", history)
		wantText(c.t, "the history of "+s.Slug, history, c.ledger.conversationsOf(s)...)
		for id, owner := range c.ledger.owners {
			if owner != s {
				wantNoText(c.t, "the history of "+s.Slug, history, id)
			}
		}

		var owed []string
		for _, id := range c.ledger.conversationsOf(s) {
			owed = append(owed, c.ledger.owed(id)...)
		}
		var hits string
		testkit.Poll(func() bool { // The index may be being built again.
			hits = c.Server().Get("api/search?q=ECHO&limit=1000&project=" + s.Slug)
			c.checkSealed(s.Slug, "its search", hits)
			return !slices.ContainsFunc(owed, func(prompt string) bool { return !strings.Contains(hits, prompt) })
		})
		wantText(c.t, "a search of "+s.Slug, hits, owed...)
	}
}

package keeper

import (
	"strings"
	"testing"
)

func TestLastConversationNeverLeadsBack(t *testing.T) {
	for name, c := range map[string]struct{ saved, filed, logged, want string }{
		"nothing was missed":          {"b", "b", "a b", "b"},
		"both saw a move":             {"a", "b", "a b", "b"},
		"the log lacks the start":     {"a", "b", "b", "b"},
		"only the hook saw it":        {"a", "", "a b c", "c"},
		"hooks are off":               {"a", "b", "", "b"},
		"the hook could not write":    {"a", "b", "a", "b"},
		"the sessions file lags":      {"b", "a", "a b", "b"},
		"the log was cut short":       {"b", "", "a", "b"},
		"an earlier one was returned": {"b", "a", "a b a", "a"},
	} {
		if got := lastConversation(c.saved, c.filed, strings.Fields(c.logged)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"

	"github.com/recoil-console/recoil/internal/console"
	"github.com/recoil-console/recoil/internal/notice"
	"github.com/recoil-console/recoil/internal/project"
	"github.com/recoil-console/recoil/internal/run"
)

// routes lists the API, which docs/api.md describes.
func (s *server) routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /api/projects":                                    answer(http.StatusOK, s.listProjects),
		"POST /api/projects":                                   answer(http.StatusCreated, s.addProject),
		"GET /api/projects/{slug}":                             onProject(s.console.Get),
		"DELETE /api/projects/{slug}":                          answer(http.StatusOK, s.removeProject),
		"POST /api/projects/{slug}/start":                      withChange(s.start),
		"POST /api/projects/{slug}/stop":                       onProject(s.console.Stop),
		"POST /api/projects/{slug}/restart":                    withChange(s.console.Restart),
		"POST /api/projects/{slug}/send":                       answer(http.StatusOK, s.send),
		"POST /api/projects/{slug}/new":                        withChange(s.console.NewConversation),
		"POST /api/projects/{slug}/resume":                     withChange(s.console.Resume),
		"POST /api/projects/{slug}/move":                       withChange(s.move),
		"GET /api/projects/{slug}/vault":                       onProject(s.console.Vault),
		"DELETE /api/projects/{slug}/conversations/{id}":       answer(http.StatusOK, s.forget),
		"POST /api/projects/{slug}/uploads":                    answer(http.StatusCreated, s.upload),
		"GET /api/projects/{slug}/changes":                     s.inRoot(listChanges),
		"GET /api/projects/{slug}/diff":                        s.inRoot(readDiff),
		"GET /api/projects/{slug}/files":                       s.inRoot(listFolder),
		"GET /api/projects/{slug}/file":                        s.inRoot(readFile),
		"GET /api/projects/{slug}/tty":                         s.terminal,
		"GET /api/projects/{slug}/conversations":               onProject(s.console.History),
		"GET /api/projects/{slug}/conversations/{id}":          answer(http.StatusOK, s.readConversation),
		"GET /api/projects/{slug}/conversations/{id}/markdown": s.exportConversation,
		"GET /api/search":                                      answer(http.StatusOK, s.search),
		"GET /api/index":                                       answer(http.StatusOK, s.indexProgress),
		"GET /api/console":                                     answer(http.StatusOK, func(*http.Request) (any, error) { return s.overview(s.console.Problem()), nil }),
		"POST /api/claude/install":                             answer(http.StatusAccepted, s.installClaude),
		"DELETE /api/notices/{id}":                             answer(http.StatusNoContent, s.dismissNotice),
		"GET /api/logins":                                      answer(http.StatusOK, s.listLogins),
		"DELETE /api/logins":                                   answer(http.StatusNoContent, s.revokeLogins),
		"DELETE /api/logins/{id}":                              answer(http.StatusNoContent, s.revokeLogin),
		"GET /api/folders":                                     answer(http.StatusOK, completeFolder),
		"GET /api/events":                                      limitStreams(s.events),
	}
}

func (s *server) api() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range s.routes() {
		mux.Handle(pattern, handler)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		writeError(w, refusal{errors.New("there is no such route; docs/api.md lists them"), http.StatusNotFound, "unknown_route"})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mux.ServeHTTP(w, r)
		if r.Method != http.MethodGet {
			s.monitor.Poke()
		}
	})
}

func onProject[T any](operate func(context.Context, string) (T, error)) http.HandlerFunc {
	return answer(http.StatusOK, func(r *http.Request) (any, error) {
		return operate(r.Context(), r.PathValue("slug"))
	})
}

func withChange(operate func(context.Context, string, console.Change) (console.Particulars, error)) http.HandlerFunc {
	return answer(http.StatusOK, func(r *http.Request) (any, error) {
		change, err := decode[console.Change](r)
		if err != nil {
			return nil, err
		}
		change.Start = mayStart(r)
		return operate(r.Context(), r.PathValue("slug"), change)
	})
}

func (s *server) listProjects(r *http.Request) (any, error) { return s.console.List(r.Context()) }

func (s *server) addProject(r *http.Request) (any, error) {
	body, err := decode[struct {
		Root        string `json:"root"`
		Slug        string `json:"slug"`
		AllowNested bool   `json:"allow_nested"`
	}](r)
	if err != nil {
		return nil, err
	}
	if err := checkFullPath(body.Root); err != nil {
		return nil, err
	}
	return s.console.Add(r.Context(), body.Root, body.Slug, body.AllowNested)
}

// checkFullPath is needed because the server's working directory means nothing to whoever asks.
func checkFullPath(folder string) error {
	if !filepath.IsAbs(project.ExpandHome(folder)) {
		return badRequest("give the folder's full path, starting with / or ~/")
	}
	return nil
}

func (s *server) removeProject(r *http.Request) (any, error) {
	return s.console.Remove(r.Context(), r.PathValue("slug"), r.URL.Query().Get("purge") == "1")
}

func (s *server) start(ctx context.Context, slug string, change console.Change) (console.Particulars, error) {
	return s.console.Start(ctx, slug, change.Force)
}

func (s *server) move(ctx context.Context, slug string, change console.Change) (console.Particulars, error) {
	if err := checkFullPath(change.Root); err != nil {
		return console.Particulars{}, err
	}
	return s.console.Move(ctx, slug, change)
}

func (s *server) send(r *http.Request) (any, error) {
	prompt, err := decodeUpTo[run.Prompt](promptBody, r)
	if err != nil {
		return nil, err
	}
	return s.console.Send(r.Context(), r.PathValue("slug"), prompt, s.console.Start)
}

func (s *server) forget(r *http.Request) (any, error) {
	return s.console.Forget(r.Context(), r.PathValue("slug"), r.PathValue("id"))
}

func mayStart(r *http.Request) bool { return r.URL.Query().Get("start") != "0" }

func (s *server) upload(r *http.Request) (any, error) {
	var path string
	err := uploadBody.read(r, func(content io.Reader) (err error) {
		path, err = s.console.SaveUpload(r.PathValue("slug"), r.URL.Query().Get("name"), content)
		return err
	})
	return map[string]string{"path": path}, err
}

func (s *server) dismissNotice(r *http.Request) (any, error) {
	return nil, notice.Dismiss(s.console.Dir, r.PathValue("id"))
}

func completeFolder(r *http.Request) (any, error) {
	folders, err := project.CompleteFolder(r.URL.Query().Get("prefix"))
	return append([]string{}, folders...), err
}

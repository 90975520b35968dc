package server

import (
	"errors"
	"net/http"
	"strings"
	"time"
)

// tokenSubprotocol carries the token for browsers, which cannot set a WebSocket's headers.
const tokenSubprotocol = "bearer."

// xterm.js styles its cells inline. Nothing else is allowed that the page does not itself serve.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"font-src 'self'; img-src 'self' blob: data:; connect-src 'self'; manifest-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

var securityHeaders = map[string]string{
	"Content-Security-Policy":      contentSecurityPolicy,
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
}

// guarded is the handler for TCP. A route added to the API is behind the token by default.
func (s *server) guarded() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s.page)
	mux.Handle("POST /api/login", answer(http.StatusOK, s.login))
	mux.Handle("/api/", s.authenticated(s.api()))
	routes := s.address.underSubPath(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		hurryBody(w, r)
		if err := s.address.check(r); err != nil {
			writeError(w, refusal{err, http.StatusForbidden, "forbidden"})
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// authenticated ends a request's context when its token is revoked, which closes terminals and streams.
func (s *server) authenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, admitted := s.logins.Admit(r.Context(), tokenOf(r))
		if !admitted {
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeError(w, refusal{errors.New("a valid token is needed; `recoil url` prints a login link"), http.StatusUnauthorized, "unauthorized"})
			return
		}
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // A user's upload may be slow.
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	for offered := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if token, ok := strings.CutPrefix(strings.TrimSpace(offered), tokenSubprotocol); ok {
			return token
		}
	}
	return ""
}

// Package page holds the participant's page: plain JavaScript modules that need no build step.
package page

import "embed"

// Files has index.html, its style sheet and its modules at the root.
//
//go:embed *.html *.css *.js
var Files embed.FS

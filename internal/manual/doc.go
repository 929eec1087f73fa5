// Package manual tests the README, the gallery and the docs, by running the commands in them.
package manual

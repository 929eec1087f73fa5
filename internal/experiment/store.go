// Package experiment runs a Bubbles experiment on people: its server, its store and what is exported from that.
package experiment

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/deltalab-go/deltalab/internal/experiment/setup"
)

// StoreName is the store's file in an experiment's folder.
const StoreName = "experiment.sqlite"

const schemaVersion = 1

//go:embed schema.sql
var schema string

// openDatabase opens the store with SQLite's URI options, and returns its schema's version, which is 0 if it is new.
func openDatabase(dir, options string) (db *sql.DB, version int, err error) {
	path, err := filepath.Abs(filepath.Join(dir, StoreName))
	if err != nil {
		return nil, 0, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(10000)&" + options}
	if db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, 0, err
	}
	db.SetMaxOpenConns(1)
	if err = db.QueryRow("PRAGMA user_version").Scan(&version); err == nil && version > schemaVersion {
		err = fmt.Errorf("it has version %d, and this release reads up to %d", version, schemaVersion)
	}
	if err != nil {
		db.Close()
		return nil, 0, fmt.Errorf("%s: %w", filepath.Join(dir, StoreName), err)
	}
	return db, version, nil
}

// store has the one connection that writes. Changes that wait together share a
// transaction, so that a slow disk is synced once for all of them.
type store struct {
	db      *sql.DB
	changes chan change
	closed  chan struct{}
}

type change struct {
	apply func(*sql.Tx) error
	done  chan error
}

func openStore(dir string) (*store, error) {
	db, version, err := openDatabase(dir, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	s := &store{db, make(chan change), make(chan struct{})}
	go s.loop()
	if version == 0 {
		err = s.change(func(tx *sql.Tx) error {
			if _, err := tx.Exec(schema); err != nil {
				return err
			}
			_, err := tx.Exec("INSERT INTO experiment VALUES (?)", rand.Text())
			return err
		})
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// change returns nil only once what apply did is on the disk. Apply may return a refusal, but only before it has changed anything.
func (s *store) change(apply func(*sql.Tx) error) error {
	c := change{apply, make(chan error, 1)}
	select {
	case s.changes <- c:
		return <-c.done
	case <-s.closed:
		return errors.New("the store is closed")
	}
}

func (s *store) loop() {
	for {
		var batch []change
		select {
		case c := <-s.changes:
			batch = append(batch, c)
		case <-s.closed:
			return
		}
		for waiting := true; waiting && len(batch) < 256; {
			select {
			case c := <-s.changes:
				batch = append(batch, c)
			default:
				waiting = false
			}
		}
		refusals, err := s.commit(batch)
		for i, c := range batch {
			if err != nil {
				c.done <- err
			} else {
				c.done <- refusals[i]
			}
		}
	}
}

func (s *store) commit(batch []change) (refusals []error, err error) {
	tx, err := s.db.Begin()
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	for _, c := range batch {
		err := c.apply(tx)
		if _, refused := errors.AsType[refusal](err); err != nil && !refused {
			return nil, err
		}
		refusals = append(refusals, err)
	}
	return refusals, tx.Commit()
}

func (s *store) close() error {
	close(s.closed)
	return s.db.Close()
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// adopt stores the settings, unless they are the latest stored, and returns their row. It refuses a change that the stored trials do not allow.
func (s *store) adopt(e *setup.Setup) (id int64, err error) {
	var description, stimuli bytes.Buffer
	fixed, err := json.Marshal(e.Fixed())
	if err = errors.Join(err, e.Describe().Write(&description), e.Stimuli.Write(&stimuli)); err != nil {
		return 0, err
	}
	err = s.change(func(tx *sql.Tx) error {
		var source, stored string
		var trials int
		err := tx.QueryRow("SELECT id, source, fixed, (SELECT count(*) FROM trials) FROM settings ORDER BY id DESC LIMIT 1").Scan(&id, &source, &stored, &trials)
		if err != nil && err != sql.ErrNoRows {
			return err
		}
		if trials > 0 {
			if err := checkComparable(stored, e.Fixed(), trials); err != nil {
				return err
			}
		}
		if source == string(e.Source) && stored == string(fixed) {
			return nil
		}
		return tx.QueryRow("INSERT INTO settings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
			now(), strings.ToValidUTF8(string(e.Source), "\uFFFD"), string(fixed), description.String(), stimuli.Bytes(), e.DurationMs, e.Blocks*e.TrialsPerBlock).Scan(&id)
	})
	return id, err
}

func checkComparable(stored string, wanted map[string]string, trials int) error {
	var before map[string]string
	if err := json.Unmarshal([]byte(stored), &before); err != nil {
		return err
	}
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if before[key] != wanted[key] {
			changes = append(changes, fmt.Sprintf("%s was %s and is now %s", key, before[key], wanted[key]))
		}
	}
	if changes != nil {
		return refusal{message: fmt.Sprintf("new trials would not be comparable with the %d that are stored: %s. Change it back, or start a new folder with deltalab experiment init", trials, strings.Join(changes, "; "))}
	}
	return nil
}

package experiment

import (
	"crypto/rand"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/deltalab-go/deltalab/vision/staircase"
	"github.com/deltalab-go/deltalab/vision/trial"
)

// participant is a row of participants.
type participant struct {
	id, seed                                       int64
	linkID                                         string
	practiceSent, practiceAnswered, sent, answered int
}

func subject(id int64) string { return fmt.Sprint("p", id) }

func readParticipant(tx *sql.Tx, id int64) (p participant, err error) {
	err = tx.QueryRow("SELECT id, seed, link_id, practice_sent, practice_answered, sent, answered FROM participants WHERE id = ?", id).
		Scan(&p.id, &p.seed, &p.linkID, &p.practiceSent, &p.practiceAnswered, &p.sent, &p.answered)
	return p, err
}

func (p participant) save(tx *sql.Tx) error {
	_, err := tx.Exec("UPDATE participants SET practice_sent = ?, practice_answered = ?, sent = ?, answered = ? WHERE id = ?", p.practiceSent, p.practiceAnswered, p.sent, p.answered, p.id)
	return err
}

// progress says how far a participant is.
type progress struct {
	Subject        string `json:"subject"`
	PracticeDone   int    `json:"practiceDone"`
	Practice       int    `json:"practice"`
	Answered       int    `json:"answered"`
	Total          int    `json:"total"`
	TrialsPerBlock int    `json:"trialsPerBlock"`
	Blocks         int    `json:"blocks"`
	Done           bool   `json:"done"`
	// CompletionLink may hold a code that earns pay, so it is sent only at the end.
	CompletionLink string `json:"completionLink"`
}

func (s *Server) progressOf(p participant) progress {
	e := s.Setup
	g := progress{subject(p.id), min(p.practiceAnswered, e.Practice), e.Practice, p.answered, e.Blocks * e.TrialsPerBlock, e.TrialsPerBlock, e.Blocks, false, ""}
	if p.sent > 0 {
		g.PracticeDone = g.Practice // Practice that was added later is not for them.
	}
	if g.Done = g.Answered >= g.Total; g.Done {
		g.CompletionLink = strings.ReplaceAll(e.CompletionLink, "{id}", strings.ReplaceAll(url.QueryEscape(p.linkID), "+", "%20"))
	}
	return g
}

func (s *Server) progress(_ *http.Request, id int64) (any, error) {
	var p participant
	err := s.store.change(func(tx *sql.Tx) (err error) {
		p, err = readParticipant(tx, id)
		return err
	})
	return s.progressOf(p), err
}

// join makes a new participant, even for an ID that is taken: an ID is only a note, and opens nothing.
func (s *Server) join(r *http.Request) (any, error) {
	var body struct{ ID string }
	if err := decode(r, &body); err != nil {
		return nil, err
	} else if len(body.ID) > 200 || strings.ContainsFunc(body.ID, unicode.IsControl) {
		return nil, refusal{http.StatusBadRequest, "The ID in the link is too long, or is not text."}
	} else if !s.joins.Allow() {
		return nil, errTooFast
	}
	var id int64
	var seed [8]byte // It is secret, so that the order of stimuli cannot be worked out.
	rand.Read(seed[:])
	token := rand.Text()
	if err := s.store.change(func(tx *sql.Tx) error {
		if err := tx.QueryRow("SELECT count(*) FROM participants").Scan(&id); err != nil {
			return err
		} else if id >= int64(s.Setup.MaxParticipants) {
			return refusal{http.StatusForbidden, "This experiment has all the participants that it can take."}
		}
		return tx.QueryRow("INSERT INTO participants (token_hash, link_id, seed, joined_at) VALUES (?, ?, ?, ?) RETURNING id",
			hashOf(token), body.ID, int64(binary.LittleEndian.Uint64(seed[:])), now()).Scan(&id)
	}); err != nil {
		return nil, err
	}
	s.addSession(hashOf(token), id)
	return map[string]string{"token": token}, nil
}

// staircaseOf returns the staircase that serves a stimulus, and its key.
func (s *Server) staircaseOf(tx *sql.Tx, id int64, stimulus string) (key string, stairs staircase.Staircase, err error) {
	if stairs = s.Setup.Staircase(); s.Setup.Adapt == "stimulus" {
		key = stimulus
	}
	var state []byte
	if err = tx.QueryRow("SELECT state FROM staircases WHERE participant = ? AND stimulus = ?", id, key).Scan(&state); err == sql.ErrNoRows {
		return key, stairs, nil
	} else if err == nil {
		err = json.Unmarshal(state, &stairs)
	}
	return key, stairs, err
}

// sent is a trial for the page. Only its pixels tell the answer.
type sent struct {
	Number   int    `json:"number"`
	Practice bool   `json:"practice"`
	Image    []byte `json:"image"`
}

// next stores a new trial and then sends it. An earlier one that is unanswered stays so, and is never sent again.
func (s *Server) next(_ *http.Request, id int64) (any, error) {
	var t sent
	var example, clipped int
	var bubbles []trial.Bubble
	if err := s.store.change(func(tx *sql.Tx) error {
		p, err := readParticipant(tx, id)
		if err != nil {
			return err
		}
		e, g := s.Setup, s.progressOf(p)
		t = sent{Number: p.practiceSent + p.sent, Practice: g.PracticeDone < g.Practice}
		if g.Done {
			return refusal{http.StatusConflict, "You have finished this experiment."}
		} else if t.Number-p.practiceAnswered-p.answered >= 200+p.answered/10 {
			return refusal{http.StatusForbidden, "Too many trials were left unanswered. Please tell the experimenter."}
		}
		seed, count, block, n := uint64(p.seed), &p.sent, 1+p.answered/e.TrialsPerBlock, e.Bubbles
		if t.Practice {
			seed, count, block, n = ^seed, &p.practiceSent, 0, e.PracticeBubbles
		}
		if example = e.Stimulus(seed, *count); !t.Practice && e.Adapt != "none" {
			_, stairs, err := s.staircaseOf(tx, id, e.Stimuli.Labels[example])
			if err != nil {
				return err
			}
			n = stairs.Count()
		}
		bubbles = e.Draw(n, seed, *count)
		*count++
		if _, err := tx.Exec("INSERT INTO trials (participant, number, settings, block, trial, example, stimulus, bubbles, sent_at, clipped) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
			id, t.Number, s.settings, block, *count, example, e.Stimuli.Labels[example], string(trial.AppendBubbles(nil, bubbles, e.Design.Bands)), now()); err != nil {
			return err
		}
		return p.save(tx)
	}); err != nil {
		return nil, err
	}
	// Drawing is slow, so it does not hold up the store. It seldom clips.
	if t.Image, clipped = s.Setup.Render(example, bubbles); clipped == 0 {
		return t, nil
	}
	return t, s.store.change(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE trials SET clipped = ? WHERE participant = ? AND number = ?", clipped, id, t.Number)
		return err
	})
}

// response is what the page reports of a trial.
type response struct {
	Number                                                  *int
	Response, Input                                         string
	RtMs, ShownMs, FrameMs, PixelRatio, SizePx, PxPerDegree float64
	Frames                                                  int
	FocusLost                                               bool
}

type feedback struct {
	Correct  bool   `json:"correct"`
	Stimulus string `json:"stimulus"`
}

type receipt struct {
	Progress progress  `json:"progress"`
	Feedback *feedback `json:"feedback"`
}

// answer stores a response, and replies once it is on the disk. The first response to a trial stands, and sending it again gets the same reply.
func (s *Server) answer(r *http.Request, id int64) (any, error) {
	var a response
	if err := decode(r, &a); err != nil {
		return nil, err
	}
	measures := []float64{a.RtMs, a.ShownMs, a.FrameMs, a.PixelRatio, a.SizePx, a.PxPerDegree, float64(a.Frames)}
	if a.Number == nil || !slices.Contains(s.Setup.Labels, a.Response) || !slices.Contains([]string{"key", "touch", "mouse"}, a.Input) || slices.Min(measures) < 0 || slices.Max(measures) > 1e12 {
		return nil, refusal{http.StatusBadRequest, "This is not a response that the experiment takes."}
	}
	var reply receipt
	err := s.store.change(func(tx *sql.Tx) error {
		var block int
		var stimulus string
		var earlier sql.NullString
		err := tx.QueryRow("SELECT block, stimulus, response FROM trials WHERE participant = ? AND number = ?", id, *a.Number).Scan(&block, &stimulus, &earlier)
		if err == sql.ErrNoRows {
			return refusal{http.StatusNotFound, "That trial was never shown."}
		} else if err != nil {
			return err
		}
		p, err := readParticipant(tx, id)
		if err == nil && !earlier.Valid {
			earlier.String, err = a.Response, s.record(tx, &p, a, block, stimulus)
		}
		if reply.Progress = s.progressOf(p); s.Setup.Feedback == "always" || s.Setup.Feedback == "practice" && block == 0 {
			reply.Feedback = &feedback{earlier.String == stimulus, stimulus}
		}
		return err
	})
	return reply, err
}

func (s *Server) record(tx *sql.Tx, p *participant, a response, block int, stimulus string) error {
	if _, err := tx.Exec(`UPDATE trials SET response = ?, answered_at = ?, rt_ms = ?, shown_ms = ?, frames = ?, frame_ms = ?, pixel_ratio = ?, size_px = ?,
		px_per_degree = nullif(?, 0), focus_lost = ?, input = ? WHERE participant = ? AND number = ?`,
		a.Response, now(), a.RtMs, a.ShownMs, a.Frames, a.FrameMs, a.PixelRatio, a.SizePx, a.PxPerDegree, a.FocusLost, a.Input, p.id, *a.Number); err != nil {
		return err
	}
	if block == 0 {
		p.practiceAnswered++
		return p.save(tx)
	}
	if p.answered++; s.Setup.Adapt != "none" {
		key, stairs, err := s.staircaseOf(tx, p.id, stimulus)
		if err != nil {
			return err
		}
		stairs.Update(map[bool]int{true: 1}[a.Response == stimulus], 1)
		state, _ := json.Marshal(stairs)
		if _, err := tx.Exec("INSERT OR REPLACE INTO staircases VALUES (?, ?, ?)", p.id, key, string(state)); err != nil {
			return err
		}
	}
	return p.save(tx)
}

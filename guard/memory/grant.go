package memory

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sayso-guard/sayso/internal/textfile"
)

// GrantLife is how long a code can be approved, and how long an approval can be spent.
const GrantLife = 10 * time.Minute

// Why a code cannot be approved.
var (
	ErrUnknownCode = errors.New("there is no such code")
	ErrExpired     = errors.New("it has expired")
	ErrSpent       = errors.New("it has been used")
)

// Grants are one-time permissions. The guard offers a code for a subject, the
// human approves the code, and whoever next presents the subject spends it.
// A subject is a [Digest] of all that the permission is bound to.
//
// Each step creates a file, in grants/offered, approved or spent, that must not
// yet exist. That alone keeps two processes from spending one grant.
type Grants struct {
	State string
	said  string
}

// After returns the grants as they stand after the human's newest message, which said identifies.
// An approval given outside the conversation holds only while that is the same as at the offer.
func (g Grants) After(said string) Grants { return Grants{g.State, said} }

// Offer is a permission that the human can give.
type Offer struct {
	Version int       `json:"v"`
	Code    string    `json:"code"`
	Subject string    `json:"subject"`
	What    string    `json:"what"` // for the human to read
	Expires time.Time `json:"expires"`
	Said    string    `json:"said,omitempty"` // see [Grants.After]
}

const (
	offered  = "offered"
	approved = "approved"
	spent    = "spent"

	// Codes have no vowels, so they spell no word, and no look-alike characters.
	codeAlphabet = "23456789bcdfghjkmnpqrstvwxz"
	codeLength   = 6

	maxOfferBytes = 1 << 20
)

// Offer returns a new code for the subject. What must be masked already.
func (g Grants) Offer(subject, what string) (code string, err error) {
	if g.State == "" {
		return "", errors.New("there is no state folder")
	}
	for {
		offer := Offer{version, newCode(), subject, what, time.Now().Add(GrantLife), g.said}
		if err := g.create(offered, offer); !errors.Is(err, errTaken) {
			if err != nil {
				return "", err
			}
			return offer.Code, nil
		}
	}
}

// Find returns the offer that a code stands for, if it can still be approved.
func (g Grants) Find(code string) (Offer, error) { return g.read(offered, strings.ToLower(code)) }

// Approve lets the offer be spent during the next [GrantLife].
func (g Grants) Approve(code string) error {
	offer, err := g.Find(code)
	if err != nil {
		return err
	}
	offer.Expires = time.Now().Add(GrantLife)
	if err := g.create(approved, offer); !errors.Is(err, errTaken) {
		return err
	}
	return nil
}

// Spend uses up one grant for the subject, and returns its code. The human
// has either approved it, or said its code in the conversation: see [CodeIn].
func (g Grants) Spend(subject string, said []string) (code string, ok bool) {
	if g.State == "" {
		return "", false
	}
	spend := func(step, code string) bool {
		offer, err := g.read(step, code)
		ended := step == approved && offer.Said != "" && offer.Said != g.said
		return err == nil && !ended && offer.Subject == subject && g.create(spent, offer) == nil
	}
	entries, _ := os.ReadDir(g.path(approved, "")) // what can't be read grants nothing
	for _, entry := range entries {
		if spend(approved, entry.Name()) {
			return entry.Name(), true
		}
	}
	for _, code := range said {
		if spend(offered, code) {
			return code, true
		}
	}
	return "", false
}

// Refuses says why a code that the human gave does not cover the subject, or is nil.
func (g Grants) Refuses(subject, code string) error {
	offer, err := g.Find(code)
	switch {
	case err == nil && offer.Subject != subject:
		return errors.New("it is for another call, or this call's target has changed")
	case errors.Is(err, ErrSpent) && offer.Subject != subject:
		return nil // it has done what it was given for
	}
	return err
}

// CodeIn returns the code of a message that is "sayso allow CODE" and no more,
// but for the quotes and the full stop that copying it may bring along.
func CodeIn(message string) (code string, ok bool) {
	if len(message) > 100 {
		return "", false
	}
	words := strings.Fields(strings.ToLower(strings.Trim(message, "`'\"“”. \t\r\n")))
	if len(words) != 3 || words[0] != "sayso" || words[1] != "allow" {
		return "", false
	}
	return words[2], true
}

func newCode() string {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code)
}

func (g Grants) path(step, code string) string { return filepath.Join(g.State, "grants", step, code) }

func (g Grants) read(step, code string) (Offer, error) {
	if len(code) != codeLength || strings.Trim(code, codeAlphabet) != "" {
		return Offer{}, ErrUnknownCode
	}
	data, err := textfile.ReadBytes(g.path(step, code), maxOfferBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Offer{}, ErrUnknownCode
	} else if err != nil {
		return Offer{}, err
	}
	var offer Offer
	if json.Unmarshal(data, &offer) != nil || offer.Version != version || offer.Code != code {
		return Offer{}, fmt.Errorf("%s is damaged, or from another version of sayso", g.path(step, code))
	}
	if _, err := os.Lstat(g.path(spent, code)); err == nil {
		return offer, ErrSpent
	}
	if time.Now().After(offer.Expires) {
		return offer, ErrExpired
	}
	return offer, nil
}

var errTaken = errors.New("the code is taken")

func (g Grants) create(step string, offer Offer) error {
	dir := g.path(step, "")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The mark of a spent grant must outlast both the offer and its approval.
	sweep(dir, 6*GrantLife)
	file, err := os.OpenFile(g.path(step, offer.Code), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return errTaken
	} else if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(offer), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

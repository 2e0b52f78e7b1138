//go:build !linux && !darwin

package client

import (
	"errors"
	"os"

	"github.com/sayso-guard/sayso/internal/resident/wire"
)

func askResident(_, _, _ string, _ func() []byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func readPayload() []byte {
	payload, _ := wire.ReadPayload(os.Stdin) // a part is judged as a bad payload
	return payload
}

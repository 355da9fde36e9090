package client

import (
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

// uploadPiece is well within the core's limit on a frame.
const uploadPiece = 1 << 20

// Describe offers a robot's description, and returns the model that a Join can then name. If the core needs files, such as
// collision meshes, it gets them from readFiles and uploads them. That is given only URIs that the description itself spells out.
func (c *Conn) Describe(ctx context.Context, description *simproto.DescriptionFiles, readFiles func(uris []string) ([][]byte, error)) (*simproto.RobotModel, error) {
	if size := proto.Size(description); size > simproto.MaxDescriptionBytes {
		return nil, &Error{Code: simproto.Error_CODE_LIMIT, Message: fmt.Sprintf("the description has %d bytes, but the limit is %d", size, simproto.MaxDescriptionBytes)}
	}
	var sent []string
	for {
		reply, err := c.request(ctx, &simproto.ClientMessage{Body: &simproto.ClientMessage_Describe{Describe: description}})
		refusal, refused := errors.AsType[*Error](err)
		if !refused || len(refusal.Missing) == 0 {
			return reply.GetModel(), err
		}
		for _, uri := range refusal.Missing {
			if slices.Contains(sent, uri) || !spellsOut(description.GetRobot(), uri) {
				return nil, &Error{Message: fmt.Sprintf("the core asks for %.200q, which it has had, or which the description does not name", uri)}
			}
			sent = append(sent, uri)
		}
		files, err := readFiles(refusal.Missing)
		if err != nil {
			return nil, &Error{Code: refusal.Code, Message: err.Error(), Missing: refusal.Missing}
		}
		for i, uri := range refusal.Missing {
			if err := c.Upload(ctx, uri, files[i]); err != nil {
				return nil, err
			}
		}
	}
}

// spellsOut reports whether value is the whole of an attribute or of an element's text.
func spellsOut(xml, value string) bool {
	for field := range strings.FieldsFuncSeq(xml, func(r rune) bool { return strings.ContainsRune(`<>"'`, r) }) {
		if strings.TrimSpace(html.UnescapeString(field)) == value {
			return true
		}
	}
	return false
}

// Upload sends a file for the next description, which names it by this URI.
func (c *Conn) Upload(ctx context.Context, uri string, data []byte) error {
	for offset := 0; offset == 0 || offset < len(data); offset += uploadPiece {
		piece := &simproto.Upload{Uri: uri, Offset: uint32(offset), Data: data[offset:min(offset+uploadPiece, len(data))]}
		if _, err := c.request(ctx, &simproto.ClientMessage{Body: &simproto.ClientMessage_Upload{Upload: piece}}); err != nil {
			return err
		}
	}
	return nil
}

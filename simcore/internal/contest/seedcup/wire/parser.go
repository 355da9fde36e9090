package wire

// The memory of a Parser covers all lists of up to three actions.
const (
	knownBodies    = 512
	knownBodyBytes = 256
)

// Parser reads one client's packets. Agents say the same few things over and over, and
// decoding one costs more than a round's rules, so it remembers what short ones meant.
type Parser struct{ known map[string]Request }

// Parse reads a packet's body. The result does not refer to body, and must not be changed.
func (p *Parser) Parse(body []byte) (Request, error) {
	if request, ok := p.known[string(body)]; ok {
		return request, nil
	}
	request, err := parseRequest(body)
	if err == nil && len(body) <= knownBodyBytes {
		if p.known == nil || len(p.known) == knownBodies {
			p.known = map[string]Request{}
		}
		p.known[string(body)] = request
	}
	return request, err
}

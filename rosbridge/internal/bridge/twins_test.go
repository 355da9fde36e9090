package bridge

import (
	"testing"

	simproto "paddock/proto"
)

func TestTwinsLinkTheSameTopicToTheSameChannel(t *testing.T) {
	twins := newTwins(map[string]string{"chat": "/chat", "news": "/a/news"})
	twins.learn("0\nchat /chat\nnews /b/news\nother /a/news")
	if got := twins.nextDeclaration(3); got.GetTopic() != "chat" || string(got.Data) != twins.key+" 0" || got.Range != 3 || twins.nextDeclaration(3) != nil {
		t.Errorf("declared %v, and should on chat alone", got)
	}
	if twins.redeclare(); twins.nextDeclaration(3) == nil || !twins.hasOlder("chat") || twins.hasOlder("news") {
		t.Error("the twin was forgotten")
	}
}

func FuzzIntroduction(f *testing.F) {
	for _, seed := range []string{"key\nchat /chat", "a b\nchat /chat", "\nchat /chat", "key\n \nchat"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, announcement string) {
		_, _ = simproto.ParseTwins([]byte(announcement))
		twins := newTwins(map[string]string{"chat": "/chat"})
		twins.learn(announcement)
		if declaration := twins.nextDeclaration(0); declaration != nil {
			if parsed, err := simproto.ParseTwins(declaration.Data); err != nil || len(parsed.Others) != 1 {
				t.Errorf("the core would read %q as %v, %v", declaration.Data, parsed, err)
			}
		}
	})
}

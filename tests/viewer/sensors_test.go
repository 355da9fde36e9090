package viewer

import (
	"net/http"
	"testing"

	"paddock/internal/testenv"
)

func TestTheChosenRobotsCamerasAndReadings(t *testing.T) {
	core := testenv.StartCore(t, "--world", "../testdata/fitted.yaml")
	core.Call(http.MethodPost, "/api/v1/robots", `{"name": "ada", "wanders": false}`, nil)
	p := open(t, core)
	p.step("it shows an image and each reading", func(*testing.T) {
		p.click("#robots li")
		p.awaitText("#sensor-facts", `50%, 24.0 V, 8.3 A[^]*0.18 m ahead[^]*free[^]*45.000000°, 7.000000°`)
		p.await(`document.querySelector('#camera-picture').width === 640 && document.querySelector('#camera-name').value === 'camera/color'`)
	})
	p.step("a camera that has failed leaves the list", func(*testing.T) {
		p.excuse("409") // It may fail between two requests.
		core.Call(http.MethodPut, "/api/v1/robots/ada/faults", `{"sensors": [{"name": "camera/color", "off": true}]}`, nil)
		p.await(`document.querySelector('#camera-name').value === 'camera/depth'`)
		p.awaitText("#robot-facts", `home[^]*camera/color off`)
	})
}

package rosdomain

// Confinement returns the variables that keep discovery on this host. They overrule the
// environment, where ROS's setup files leave settings that reach the whole subnet.
func Confinement(getenv func(string) string) map[string]string {
	exports := map[string]string{"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
	// Releases before Iron know only the older variable, and later ones warn of it. Their
	// names run in alphabetical order, and an unknown release counts as old.
	if getenv("ROS_DISTRO") < "iron" || getenv("ROS_LOCALHOST_ONLY") == "1" {
		exports["ROS_LOCALHOST_ONLY"] = "1"
		// Without multicast, Cyclone DDS has room for only nine processes unless it is told otherwise.
		if getenv("CYCLONEDDS_URI") == "" {
			exports["CYCLONEDDS_URI"] = "<Discovery><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex></Discovery>"
		}
	}
	return exports
}

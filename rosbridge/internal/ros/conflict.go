package ros

// TopicConflictError says that another robot takes its commands from the same topic.
type TopicConflictError struct {
	Rival string // such as "the robot of a bridge at 10.0.0.2"
}

func (e TopicConflictError) Error() string { return e.Rival }

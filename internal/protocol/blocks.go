package protocol

// Keys that the modules and the constructs send beside a query's own. None of them is for users.
const (
	// KeyVersion says which blocks are calling, and has no value. Any other program quotes it as an unknown key, which is
	// the only way to make an older one name the way out.
	KeyVersion = "protocol 4, or else upgrade kubestatus"
	// KeyAllowUnknown is "true" if a plan may go on with unknown values where it would otherwise fail.
	KeyAllowUnknown = "allow_unknown"
)

// EnvStep tells "kubestatus gate" which block is calling, unless that is a plain wait.
const EnvStep = "KUBESTATUS_STEP"

// SecretEncoding is how the blocks get a secret, inside base64. A data source cannot mark its own result sensitive, so
// "terraform show" prints it. This keeps the value from being read at a glance or found by a search of a log; it is no
// encryption.
const SecretEncoding = "UTF-16LE"

// Package rules is SeedCup 2023's bomberman as a pure function of settings, seed and
// actions. As in the contest, x is the row, growing downwards, and y the column.
package rules

import "fmt"

// The limits of the original server.
const (
	MaxSize    = 21
	MaxPlayers = 4
)

// MaxSpeed bounds a player's starting speed, and so the actions that one round can hold.
const MaxSpeed = 500

// maxSetting keeps every sum of settings far from overflow, and scores within clients' 32 bits.
const maxSetting = 100_000_000

// Settings are the keys of config.json that affect play.
type Settings struct {
	Size           int `json:"map_size"`
	Players        int `json:"player_num"`
	MaxRound       int `json:"game_max_round"`
	PeriodMS       int `json:"round_interval_value"`
	HP             int `json:"player_hp"`
	MaxHP          int `json:"player_max_hp"`
	Speed          int `json:"player_speed"` // actions per round
	Bombs          int `json:"bomb_num"`
	Fuse           int `json:"bomb_time"`   // rounds
	FuseSpread     int `json:"bomb_random"` // up to this many rounds more
	ShieldTime     int `json:"shield_time"`
	InvincibleTime int `json:"invincible_time"`
	KillScore      int `json:"mark_kill"`
	DeathPenalty   int `json:"mark_dead"`
	ItemScore      int `json:"mark_pick_potion"`
	MudScore       int `json:"mark_bomb_mud"`

	WallPercent int `json:"wall_random"`
	ItemPercent int `json:"potion_probability"`
	ItemKinds   int `json:"item_kinds"` // mud hides items 1 to this; not a key of the original
	// Published picks the map generator and item weights of the server that was published
	// after the contest. It lays mud by MudPercent; the contest's lays MudCount blocks.
	Published  bool `json:"published"`
	MudCount   int  `json:"mud_num"`
	MudPercent int  `json:"mud_random"`
	// CustomMap replaces the generated map with one string of Size symbols for each row.
	CustomMap []string `json:"custom_map,omitempty"`
}

// Stock returns the settings that the contest's server was handed out with.
func Stock() Settings {
	return Settings{
		Size: 15, Players: 2, MaxRound: 1200, PeriodMS: 500,
		HP: 1, MaxHP: 3, Speed: 2, Bombs: 2, Fuse: 5, FuseSpread: 1, ShieldTime: 30, InvincibleTime: 15,
		KillScore: 10000, DeathPenalty: 1, ItemScore: 100, MudScore: 10,
		WallPercent: 25, ItemPercent: 50, ItemKinds: int(Gloves), MudCount: 100, MudPercent: 75,
	}
}

// Number is a numeric setting and its effective range.
type Number struct {
	Key      string
	Value    *int
	Min, Max int
}

// Numbers lists the numeric settings.
func (s *Settings) Numbers() []Number {
	return []Number{
		{"map_size", &s.Size, 5, MaxSize},
		{"player_num", &s.Players, 2, MaxPlayers},
		{"game_max_round", &s.MaxRound, 100, maxSetting},
		{"round_interval_value", &s.PeriodMS, 1, 60_000},
		{"player_hp", &s.HP, 1, maxSetting},
		{"player_max_hp", &s.MaxHP, 1, maxSetting},
		{"player_speed", &s.Speed, 1, MaxSpeed},
		{"bomb_num", &s.Bombs, 1, maxSetting},
		{"bomb_time", &s.Fuse, 3, maxSetting},
		{"bomb_random", &s.FuseSpread, 0, maxSetting},
		{"shield_time", &s.ShieldTime, 1, maxSetting},
		{"invincible_time", &s.InvincibleTime, 1, maxSetting},
		{"mark_kill", &s.KillScore, 1, maxSetting},
		{"mark_dead", &s.DeathPenalty, 1, maxSetting},
		{"mark_pick_potion", &s.ItemScore, 1, maxSetting},
		{"mark_bomb_mud", &s.MudScore, 1, maxSetting},
		{"wall_random", &s.WallPercent, 0, 100},
		{"potion_probability", &s.ItemPercent, 0, 100},
		{"item_kinds", &s.ItemKinds, 1, int(Gloves)},
		{"mud_num", &s.MudCount, 0, maxSetting},
		{"mud_random", &s.MudPercent, 0, 100},
	}
}

// Check reports the first setting that cannot be played.
func (s Settings) Check() error {
	for _, n := range s.Numbers() {
		if *n.Value < n.Min || *n.Value > n.Max {
			return fmt.Errorf("%s is %d: it must be from %d to %d", n.Key, *n.Value, n.Min, n.Max)
		}
	}
	if s.Size%2 == 0 {
		return fmt.Errorf("map_size is %d: it must be odd", s.Size)
	}
	if s.CustomMap != nil {
		_, err := customBoard(s.CustomMap, s.Size)
		return err
	}
	return nil
}

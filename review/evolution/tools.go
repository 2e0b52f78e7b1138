package evolution

import "encoding/json"

// Tool is what the model is told of a tool.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func parameters(required, properties string) json.RawMessage {
	return json.RawMessage(`{"type": "object", "additionalProperties": false, "required": [` + required + `], "properties": {` + properties + `}}`)
}

// Tools returns the tools of the preset.
func Tools() []Tool {
	return []Tool{{
		"capability_resolve",
		"Call this first when you lack a capability. It looks among your tools and skills, then in the plugin marketplace. " +
			"No plugin can be installed or created without it. Each result says what to do next.",
		parameters(`"requirement"`, `"requirement": {"type": "string",
			"description": "What is needed, in a few keywords. A plugin fits fully only if it mentions them all."}`),
	}, {
		"capability_decide",
		"Ask the human, in a dialog, whether to use, inspect, improve, create new or stop. You cannot choose for them.",
		parameters(`"resolution_id"`, `"resolution_id": {"type": "string"}`),
	}, {
		"plugin_review",
		"Review, without running it, the repository that the human chose to inspect or the folder that they chose to have improved.",
		parameters(`"resolution_id"`, `"resolution_id": {"type": "string"},
			"ref": {"type": "string", "description": "A branch, tag or whole commit hash. The default is HEAD."}`),
	}, {
		"plugin_install",
		"Try the reviewed plugin that the human chose in a separate DSH, and install it if it works there.",
		parameters(`"review_id", "verification_task", "verification_tools"`, `"review_id": {"type": "string"},
			"verification_task": {"type": "string", "description": "A prompt that makes another agent call the plugin's tools."},
			"verification_tools": {"type": "array", "items": {"type": "string"},
				"description": "The plugin's tools that must succeed. The other agent may use no others."},
			"verification_expected_text": {"type": "string", "description": "Text that its answer must hold."},
			"retention": {"type": "string", "enum": ["persistent", "temporary"],
				"description": "With temporary, the plugin is only tried. The default is persistent."},
			"target_profile": {"type": "string", "description": "The default is the running profile."}`),
	}, {
		"plugin_remove",
		"Remove one plugin that plugin_install installed. Without an id, list them.",
		parameters(``, `"installation_id": {"type": "string"}`),
	}}
}

"""What agent hosts need: configurations, the Agent Skill and the OpenCode plugin."""

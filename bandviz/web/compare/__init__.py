"""The parts of the Compare page under its charts."""

"""The WebSocket service and the web app on one port. `launch.launch` starts it."""

"""How a store build, which holds no secret, gets the port and the token: a host that the browser starts."""

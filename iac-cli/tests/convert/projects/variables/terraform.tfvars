untyped  = "text"
services = { web = { port = 80 }, db = { port = 5432, weight = 0.25, probe = { extra = [1, "a"] } } }
share    = 0.5

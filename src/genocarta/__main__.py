from genocarta.cli.main import start

start()

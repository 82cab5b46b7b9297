tinysh: tinysh.c
	$(CC) -Wall -o $@ $<

"""The rules of classic Codenames and Duet: immutable states, and what each seat may see."""

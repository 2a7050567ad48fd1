"""The methods' names, apart from their code so that the command line can list them quickly."""

KNOWLEDGE_METHODS = ("default", "topic-adaptation", "frequency")

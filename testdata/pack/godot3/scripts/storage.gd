class_name Storage

var slots = 3

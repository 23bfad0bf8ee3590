extends Area2D

@export var save_id := ""

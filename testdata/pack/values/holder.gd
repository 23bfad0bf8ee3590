extends Node

signal rang

@export var friend: Node
@export var counts: Array[int]
@export var prices: Dictionary[String, int]


func _ready():
	rang.emit()
	print("%s knows %s, %s and %s" % [name, friend.name, counts, prices])


func answer(word, number):
	print("%s %d" % [word, number])

extends Node

var points = 12

"""Bijwadia & Eisape (2017), "Neural Network Models for Lyric Classification", as genre recipes."""

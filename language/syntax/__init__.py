"""The shape of an English sentence: word kinds, inflection and a shallow parse."""

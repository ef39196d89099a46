"""Adds a column of tagged tokens to a Parquet data set. Run it with spark-submit, or python."""

import argparse
import sys

from pyspark.sql import SparkSession

import wordclass

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", help="a Parquet file or folder")
parser.add_argument("target", help="a new folder for the result")
parser.add_argument("--column", default="text", help="holds texts, or lists of words")
parser.add_argument("--model", default="en", help="a model file on this machine")
arguments = parser.parse_args()

with SparkSession.builder.appName("wordclass").getOrCreate() as spark:
    frame = spark.read.parquet(arguments.source)
    try:
        tagged = wordclass.tag_spark(frame, arguments.column, model=arguments.model)
    except wordclass.Error as error:
        sys.exit(str(error))
    tagged.write.parquet(arguments.target)
